# exit 3, line 3: has no `dialogue`
entities:
  hero: {components: {DialogueController: {}}}
  mute: {components: {Speaker: {}}}
input:
  press: space
