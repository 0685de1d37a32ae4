# exit 2, line 3: met
dialogues:
  spare: {nodes: {hello: {do: world.met = true}}}
