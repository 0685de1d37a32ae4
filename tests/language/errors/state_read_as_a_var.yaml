# exit 2, line 4: in_state
machines: {hinge: {states: {shut: {}}}}
entities: {door: {machines: hinge}}
watch: door.state
