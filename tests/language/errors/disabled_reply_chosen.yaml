# exit 1, line 9: not enabled
dialogues:
  shop: {nodes: {hub: {replies: [{id: buy, enabled: false}, {id: bye}]}}}
entities:
  hero: {components: {DialogueController: {}}}
  trader: {components: {Speaker: {dialogue: shop}}}
input:
  - talk: trader
  - choose: buy
