# exit 2, line 3: no such file
entities:
  crate: {components: {MeshFilter: {mesh: crate.obj}}}
