// The draw list as the camera sees it: flat-shaded triangles, the farthest first.
import { byId } from "#dom.js";
import { freshPen } from "#run/canvas.js";
import { colourAt, themed } from "#theme.js";

/** @import { DrawItem, Scenario } from "#run/data.js" */
/** @import { Session } from "#run/session.js" */
/** @typedef {{corners: number[][], colour: string, depth: number}} Face Its corners are in clip space. */

const mostFaces = 60_000;

/**
 * Cuts off what is nearer than the near plane.
 * @param {number[][]} corners
 */
function clipNear(corners) {
  return corners.flatMap((from, place) => {
    const to = corners[(place + 1) % corners.length];
    const [before, after] = [from[2] + from[3], to[2] + to[3]];
    const kept = before >= 0 ? [from] : [];
    if (before >= 0 === after >= 0) return kept;
    return [...kept, from.map((value, axis) => value + ((to[axis] - value) * before) / (before - after))];
  });
}

/**
 * @param {Scenario["meshes"][0]} mesh
 * @param {number[]} matrix
 * @param {string} colour
 * @param {Face[]} faces
 */
function addFaces({ points, corners }, matrix, colour, faces) {
  /** @param {number} point */
  const project = (point) => {
    const [x, y, z] = points.slice(3 * point, 3 * point + 3);
    return [0, 1, 2, 3].map((row) => matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row]);
  };
  for (let at = 0; at < corners.length && faces.length < mostFaces; at += 3) {
    const seen = clipNear(corners.slice(at, at + 3).map(project));
    const depth = seen.reduce((sum, corner) => sum + corner[3], 0) / seen.length;
    if (seen.length >= 3) faces.push({ corners: seen, colour, depth });
  }
}

/**
 * From 0 to 1, under a lamp over the viewer's left shoulder. Clip space's x, y and w are near enough the eye's axes.
 * @param {number[][]} corners
 * @param {number} aspect
 */
function lightOn([a, b, c], aspect) {
  const [u, v] = [b, c].map((to) => [(to[0] - a[0]) * aspect, to[1] - a[1], (to[3] - a[3]) * Math.sqrt(3)]);
  const normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
  return Math.abs(-0.3 * normal[0] + 0.65 * normal[1] - 0.7 * normal[2]) / (Math.hypot(...normal) || 1);
}

/**
 * @param {string} colour As `#rrggbb`.
 * @param {number} light
 */
const shaded = (colour, light) =>
  `rgb(${[1, 3, 5].map((at) => Math.round(parseInt(colour.slice(at, at + 2), 16) * (0.6 + 0.4 * light)))})`;

/** @param {Session} session */
export function startCamera(session) {
  /** @type {Map<string, string>} */
  const colours = new Map();
  session.paintWhen(
    () => [session.run, session.tick, session.version, session.looks],
    () => {
      if (byId("camera").hidden) return;
      const { run, tick } = session;
      /** @type {Face[]} */
      const faces = [];
      for (const entity of run.entities) {
        /** @type {DrawItem[]} */
        const items = (entity.existsAt(tick) && entity.find("draw", "items")?.at(tick)) || [];
        for (const [mesh, material, matrix] of items) {
          const colour = colours.get(material) ?? colourAt(colours.size);
          colours.set(material, colour);
          if (run.scenario) addFaces(run.scenario.meshes[mesh], matrix, colour, faces);
        }
      }
      const canvas = byId("camera-canvas", HTMLCanvasElement);
      canvas.ariaLabel = `The camera's view, of ${faces.length} triangles`;
      const { pen, width, height } = freshPen(canvas);
      const aspect = run.world.find("draw", "aspect")?.at(tick) ?? width / height;
      const halfHeight = Math.min(height - 16, (width - 16) / aspect) / 2;
      const halfWidth = halfHeight * aspect;
      pen.translate(width / 2, height / 2);
      pen.rect(-halfWidth, -halfHeight, 2 * halfWidth, 2 * halfHeight);
      pen.fillStyle = themed("page");
      pen.fill();
      pen.clip();
      pen.lineWidth = 0.7; // closes the seams between triangles
      for (const { corners, colour } of faces.sort((a, b) => b.depth - a.depth)) {
        pen.beginPath();
        for (const [x, y, , w] of corners) pen.lineTo((halfWidth * x) / w, (-halfHeight * y) / w);
        pen.closePath();
        pen.fillStyle = pen.strokeStyle = shaded(colour, lightOn(corners, aspect));
        pen.fill();
        pen.stroke();
      }
      pen.fillStyle = themed("muted");
      pen.textAlign = "center";
      if (faces.length === 0) pen.fillText("Nothing is on screen", 0, 0);
      if (faces.length === mostFaces) pen.fillText(`The first ${mostFaces} triangles`, 0, halfHeight - 12);
    },
  );
}
