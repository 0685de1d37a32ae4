"""Scenarios that are large in one way each. A function takes the size, and gives the text or the files by name."""
from collections.abc import Callable

Files = dict[str, str]
Maker = Callable[[int], str | Files]

# By name: the maker, the larger of the two sizes that are compared, and the exit status of `check`.
DIMENSIONS: dict[str, tuple[Maker, int, int]] = {}

TALKERS = ("entities:\n  hero: {components: {DialogueController: {}}}\n"
           "  sage: {components: {Speaker: {dialogue: d}}}\n")


def dimension(size: int = 20_000, status: int = 0) -> Callable[[Maker], Maker]:
    def register(maker: Maker) -> Maker:
        DIMENSIONS[maker.__name__] = (maker, size, status)
        return maker
    return register


def each(count: int, pattern: str, between: str = "\n") -> str:
    """The pattern for each number below `count`, which `@` stands for. `^` stands for the next, in a ring."""
    pieces = (pattern.replace("@", str(at)).replace("^", str((at + 1) % count)) for at in range(count))
    return between.join(pieces) + ("\n" if between == "\n" else "")


def one_entity(body: str) -> str:
    return f"entities:\n  a:\n{body}"


def one_machine(states: str, more: str = "") -> str:
    return f"machines:\n  m:\n{more}    states:\n{states}entities: {{a: {{vars: {{n: 0}}, machines: m}}}}\n"


def one_script(text: str) -> Files:
    return {"main.yaml": "dialogues: {d: {yarn: story.yarn}}\n" + TALKERS, "story.yarn": text}


@dimension()
def like_entities(n: int) -> str:
    return "entities:\n" + each(n, "  e@: {at: [@, 0, 0], vars: {hp: @}}")


@dimension()
def unlike_entities(n: int) -> str:
    return "entities:\n" + each(n, "  e@: {vars: {v@: 1}, init: v@ += @}")


@dimension()
def entities_that_read_each_other(n: int) -> str:
    return "entities:\n" + each(n, "  e@: {vars: {v: 1, w: 0}, init: w = e^.v}")


@dimension()
def entities_that_send_to_each_other(n: int) -> str:
    return "entities:\n" + each(n, "  e@: {reactions: {on: Go, do: send Go to e^}}")


@dimension()
def entities_that_select(n: int) -> str:
    return "entities:\n" + each(n, "  e@: {tags: t@, at: [@, 0, 0], vars: {w: 0}, init: w = count(t^ within 3)}")


@dimension()
def entities_with_references(n: int) -> str:
    return "entities:\n" + each(n, "  e@: {vars: {v: 1, w@: 0, foe: none}, init: [foe = e^, w@ = foe.v]}")


@dimension()
def colliders(n: int) -> str:
    return "entities:\n" + each(n, "  e@: {tags: t@, at: [@, 0, 0], components: {Collider: {with: t^}}}")


@dimension()
def prefabs(n: int) -> str:
    return "prefabs:\n" + each(n, "  p@: {vars: {v: @}, reactions: {on: Go, do: spawn p^}}") + (
        "entities: {a: {prefab: p0}}\ninput: {do: send Go to a}\n")


@dimension()
def vars_of_an_entity(n: int) -> str:
    return one_entity("    vars:\n" + each(n, "      v@: @") + "    init:\n" + each(n, "      - v@ += v^"))


@dimension()
def world_variables(n: int) -> str:
    return "world:\n" + each(n, "  v@: @") + one_entity("    init:\n" + each(n, "      - world.v@ += 1"))


@dimension()
def params(n: int) -> str:
    return "params:\n" + each(n, "  p@: @") + "watch:\n" + each(n, "  - p@")


@dimension()
def statements(n: int) -> str:
    return one_entity("    vars: {x: 0, y: 1}\n    init:\n" + each(n, "      - x = x * y + @"))


@dimension(40_000)
def lets(n: int) -> str:
    return one_entity("    vars: {x: 0}\n    init:\n" + each(n, "      - let a@ = x + @") + each(n, "      - x += a@"))


@dimension()
def branches(n: int) -> str:
    return one_entity("    vars: {x: 0}\n    init:\n" + each(n, "      - {if: x == @, then: x += 2}"))


@dimension()
def cases(n: int) -> str:
    return one_entity("    vars: {x: 0}\n    init:\n      match: x\n      cases:\n" + each(n, "        @: x = ^"))


@dimension()
def tags(n: int) -> str:
    return one_entity(f"    tags: [{each(n, 't@', ', ')}]\n")


@dimension()
def states(n: int) -> str:
    return one_machine(each(n, "      s@: {enter: n = @, transitions: {after: 1s, to: s^}}"))


@dimension()
def states_that_take_commands(n: int) -> str:
    return one_machine(each(n, "      s@: {enter: send Go, transitions: {on: Go, when: n > 0, to: s^}}"))


@dimension()
def states_with_commands_of_their_own(n: int) -> str:
    return one_machine(each(n, "      s@: {transitions: {on: Go@, to: s^}}"))


@dimension()
def nested_states_with_commands_of_their_own(n: int) -> str:
    return one_machine("      all:\n        states:\n" + each(n, "          s@: {transitions: {on: Go@, to: s^}}"))


@dimension()
def commands_of_one_state(n: int) -> str:
    return one_machine("      s:\n        transitions:\n" + each(n, "          - {on: Go@, do: n = @}"))


@dimension(8_000)
def regions_with_commands_of_their_own(n: int) -> str:
    region = "      r@: {states: {a@: {transitions: {on: Go@, to: b@}}, b@: {}}}"
    return one_machine(each(n, region), "    parallel: true\n")


@dimension(8_000)
def parallel_regions(n: int) -> str:
    region = "      r@: {states: {a@: {transitions: {after: 1s, to: b@}}, b@: {}}}"
    return one_machine(each(n, region), "    parallel: true\n")


@dimension()
def transitions(n: int) -> str:
    return one_machine("      s:\n        transitions:\n" + each(n, "          - {when: n == @, to: s}"))


@dimension()
def machines(n: int) -> str:
    machine = "  m@: {states: {a: {transitions: {after: 1s, to: b}}, b: {}}}"
    return "machines:\n" + each(n, machine) + "entities:\n" + each(n, "  e@: {machines: m@}")


@dimension()
def commands(n: int) -> str:
    reactions = each(n, "      - {on: C@, when: x > 0, do: send C^(x - 1)}")
    return "commands:\n" + each(n, "  C@: {x: number}") + one_entity("    reactions:\n" + reactions)


@dimension()
def component_types(n: int) -> str:
    types = each(n, "  C@: {fields: {x: 0}, update: x += 1, commands: {go: {do: x = 0}}}")
    return "components:\n" + types + "entities:\n" + each(n, "  e@: {components: {C@: {}}, init: push C@.go}")


@dimension()
def components_of_an_entity(n: int) -> str:
    types = each(n, "  C@: {fields: {x: 0}, update: x += 1}")
    return "components:\n" + types + one_entity("    components:\n" + each(n, "      C@: {}"))


@dimension()
def defines(n: int) -> str:
    uses = each(n, "      - x += d@")
    return "define:\n" + each(n, "  d@: tick + @") + one_entity("    vars: {x: 0}\n    init:\n" + uses)


@dimension()
def unused_actions(n: int) -> str:
    return "actions:\n" + each(n, "  a@: x += @") + one_entity("    vars: {x: 0}\n")


@dimension()
def table_rows(n: int) -> str:
    return "tables:\n  T:\n" + each(n, "    r@: {price: @}") + "watch:\n" + each(n, "  - T.r@.price")


@dimension()
def tables(n: int) -> str:
    return "tables:\n" + each(n, "  T@: [a, b]") + "world:\n" + each(n, "  v@: T@.b")


@dimension()
def scenes(n: int) -> str:
    return "scenes:\n" + each(n, "  s@: {vars: {x: 0}, entities: {e@: {}}, keys: {k@: scene s^}}")


@dimension()
def dialogue_nodes(n: int) -> str:
    node = "      n@: {say: Line @, replies: [{id: on, once: true, to: n^}, {id: off}]}"
    return "dialogues:\n  d:\n    nodes:\n" + each(n, node) + TALKERS


@dimension(40_000)
def uses_of_visits(n: int) -> str:
    return "dialogues:\n  d:\n    nodes:\n" + each(n, "      n@: {do: let seen = visits(n^), next: n^}") + TALKERS


@dimension(8_000)
def dialogues(n: int) -> str:
    speakers = each(n, "  e@: {components: {Speaker: {dialogue: d@}}}")
    return "dialogues:\n  d: {nodes: {a: {}}}\n" + each(n, "  d@: {nodes: {a: {say: Line @}}}") + TALKERS + speakers


@dimension(10_000)
def yarn_nodes(n: int) -> Files:
    return one_script(each(n, "title: N@\n---\nLine @\n-> On\n  <<jump N^>>\n-> Off\n==="))


@dimension(10_000)
def yarn_variables(n: int) -> Files:
    return one_script("title: Start\n---\n" + each(n, "<<declare $v@ = @>>\n<<set $v@ to $v^>>\nIt is {$v@}") + "===\n")


@dimension()
def input_steps(n: int) -> str:
    return "input:\n" + each(n, "  - {at: @ ticks, press: k@}")


@dimension()
def expectations(n: int) -> str:
    return "expect:\n" + each(n, "  - always: tick != -@.5\n  - {event: 'e@ log *', max: 0}")


@dimension()
def metrics(n: int) -> str:
    return "metrics:\n" + each(n, "  m@: {highest: tick + @}")


@dimension(8_000)
def tests(n: int) -> str:
    return "params: {p: 0}\ntests:\n" + each(n, "  t@: {params: {p: @}}")


@dimension(1_000)
def includes(n: int) -> Files:
    parts = {f"part{at}.yaml": "entities:\n" + each(20, f"  e{at}_@: {{}}") for at in range(n)}
    return {"main.yaml": "include:\n" + each(n, "  - part@.yaml"), **parts}


@dimension(1_000_000)
def grid_cells(n: int) -> str:
    rows = each(n // 1000, "      " + ".....o...." * 100)
    return "prefabs: {p: {}}\ngrids:\n  g:\n    place: {o: p}\n    rows: |\n" + rows


@dimension(10_000)
def uses_of_a_grid(n: int) -> str:
    grid = "grids:\n  g:\n    rows: |\n" + each(n // 10, "      " + ".....#...." * 10)
    return grid + "watch:\n" + each(n, "  - cell(g, vec(@, 0, tick))")


@dimension()
def one_long_line(n: int) -> str:
    return f"{{entities: {{{each(n, 'e@: {vars: {hp: @}}', ', ')}}}}}"


@dimension()
def holes_in_a_text(n: int) -> str:
    return f"watch: \"'{each(n, 'é{tick}', ' ')}'\""


@dimension()
def anchors(n: int) -> str:
    return "entities:\n" + each(n, "  a@: &x@ {vars: {hp: @}}\n  b@: {<<: *x@}")


@dimension(status=2)
def unknown_names(n: int) -> str:
    return one_entity("    vars:\n" + each(n, "      var@: 0") + "    init:\n" + each(n, "      - vra@ += 1"))


@dimension(status=2)
def unknown_fields(n: int) -> str:
    return "entities:\n" + each(n, "  e@: {vars: {var@: 0}, init: var@ = e^.vra@}")


@dimension(status=2)
def unknown_states(n: int) -> str:
    return one_machine(each(n, "      state@: {transitions: {to: stat@}}"))


@dimension(status=2)
def unknown_commands(n: int) -> str:
    return one_entity("    reactions:\n" + each(n, "      - {on: Come@, do: send Cmoe@}"))


@dimension(status=2)
def errors_on_one_line(n: int) -> str:
    return f"watch: [{each(n, 'max(@, 1)', ', ')}]"


@dimension(10_000, status=2)
def unknown_yarn_nodes(n: int) -> Files:
    return one_script(each(n, "title: Node@\n---\n<<jump Ndoe@>>\n==="))


@dimension()
def warnings(n: int) -> str:
    return one_machine(each(n, "      s@: {transitions: [{to: s@}, {to: s@}]}"))
