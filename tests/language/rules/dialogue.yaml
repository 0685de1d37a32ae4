# Dialogue. In each test `hero` stands next to `npc`, who speaks the dialogue `d`.
rate: 10
duration: 3s
entities:
  hero:
    vars: {gold: 1}
    components: {DialogueController: {pause: 0.2s}}
    reactions: {on: [TalkStart, TalkEnd], do: "log '{tick}'"}
  npc: {vars: {n: 0}, components: {Speaker: {dialogue: d}}}
dialogues:
  d: {nodes: {hello: {say: {text: Hello, for: 0.5s}}}}
tests:
  both_parties_are_told:
    input: {press: space}
    expect:
      - sequence:
          - hero talk FREE -> LISTENING
          - npc say hello "Hello"
          - hero command TalkStart from npc
          - hero log "2"
          - npc command TalkStart from hero
          - hero talk LISTENING -> FREE
          - hero log "7"
          - npc command TalkEnd from hero
  silent_nodes_and_replies_take_a_tick:
    dialogues:
      d:
        nodes:
          one: {do: "log 'one {listener}'", replies: [{when: false}, {do: n += 1, to: two}]}
          two: {say: {text: Quick, for: 0}, next: three}
          three: {}
    input: [{talk: npc}, {choose: 1}]
    watch: hero.DialogueController.state
    expect:
      - sequence: [hero talk FREE -> LISTENING, npc log "one hero", hero offer 2, hero choose 2, hero talk * -> REPLYING]
      - {at: 2 ticks, check: hero.DialogueController.state == 'CHOOSING_REPLY'}
      - {at: 3 ticks, check: hero.DialogueController.state == 'REPLYING' and npc.n == 1}
      - {at: 5 ticks, check: hero.DialogueController.state == 'PAUSE'}
      - {at: 6 ticks, check: hero.DialogueController.node == 'two'}
      - {at: 7 ticks, check: hero.DialogueController.state == 'PAUSE'}
      - {at: 10 ticks, check: not hero.DialogueController.talking}
      - {event: world key *, count: 0}
  next_is_followed_when_no_reply_holds:
    dialogues:
      d: {nodes: {one: {replies: {id: again, once: true, to: one}, next: end}}}
    input: [{talk: npc}, {choose: again}]
    expect:
      - {event: hero offer *, count: 1}
      - finally: not hero.DialogueController.talking
  the_selection_moves_before_space_and_skips_what_is_disabled:
    dialogues:
      d: {nodes: {one: {replies: [{id: a, enabled: false}, {id: b}, {id: c, enabled: false}, {id: e}]}}}
    input:
      - press: space
      - {at: 5 ticks, check: hero.DialogueController.selected == 2, press: [space, down]}
    expect:
      - sequence: ["hero offer (a),b,(c),e", hero select e, hero choose e]
  once_is_per_speaker_and_id:
    dialogues:
      d:
        nodes:
          one: {replies: [{id: ask, once: true, to: two}, {id: all, once: world}]}
          two: {do: "log '{visits(one)} {visits(two)}'", replies: [{id: ask, once: true}, {id: all, once: world}]}
    entities:
      hero: {components: {DialogueController: {pause: 0}}}
      npc: {count: 2, components: {Speaker: {dialogue: d}}}
    input: [{talk: npc#1}, {choose: [ask, all]}, {talk: npc#2}]
    expect:
      - sequence: ["hero offer ask,all", npc#1 log "1 1", hero offer all, hero offer ask]
  the_focus_is_the_nearest_within_reach:
    entities:
      hero: {components: {DialogueController: {}, Speaker: {dialogue: d}}}
      far: {at: [2, 0, 0], components: {Speaker: {dialogue: d}}}
      tied: {at: [-2, 0, 0], components: {Speaker: {dialogue: d}}}
    input: {at: 3 ticks, do: hero.position.z = 1}
    expect:
      - {at: 2 ticks, check: hero.DialogueController.focus == far}
      - {at: 3 ticks, check: hero.DialogueController.focus == none}
  a_pause_holds_a_line:
    input: [{talk: npc}, {at: 3 ticks, do: pause}, {at: 13 ticks, do: resume}]
    expect:
      - {at: 15 ticks, check: hero.DialogueController.talking}
      - {at: 16 ticks, check: not hero.DialogueController.talking}
  destroying_the_speaker_ends_the_talk:
    input: [{talk: npc}, {at: 3 ticks, do: destroy npc}]
    expect:
      - sequence: [npc destroy, hero talk LISTENING -> FREE, hero command TalkEnd from npc, hero log "4"]
  destroying_the_listener_ends_the_talk:
    input: [{talk: npc}, {at: 3 ticks, do: destroy hero}]
    expect:
      - sequence: [hero destroy, hero talk LISTENING -> FREE, npc command TalkEnd from hero]
  a_speaker_may_destroy_itself:
    dialogues:
      d: {nodes: {one: {replies: {id: take, say: Mine, do: [destroy, listener.gold += 1]}}}}
    input: [{talk: npc}, {choose: take}]
    expect:
      - sequence: [hero choose take, hero say take "Mine", npc destroy, hero talk REPLYING -> FREE]
      - finally: hero.gold == 2
  a_switch_ends_the_talk:
    entities:
      hero: {components: {DialogueController: {}}}
    scenes:
      one: {entities: {npc: {components: {Speaker: {dialogue: d}}}}}
      two: {entities: {other: {}}}
    input: [{talk: npc}, {do: scene two}]
    expect:
      - sequence: [npc destroy, hero talk LISTENING -> FREE, other spawn -]
  actions_send_as_nobody:
    dialogues:
      d: {nodes: {one: {do: [send Nod, send Nod to listener]}}}
    entities:
      hero: {components: {DialogueController: {}}}
      npc: {components: {Speaker: {dialogue: d}}, reactions: {on: Nod, do: "log '{sender}'"}}
    input: {talk: npc}
    expect:
      - sequence: [hero command Nod, npc command Nod, npc log "none"]
  a_pushed_talk_is_dropped_unless_free:
    entities:
      hero:
        components: {DialogueController: {can_talk: false}}
        reactions: {on: Go, push: DialogueController.talk(npc)}
      npc: {at: [50, 0, 0], components: {Speaker: {dialogue: d}}}
    input: [{do: [send Go to hero, send Go to hero]}, {at: 6 ticks, do: send Go to hero}]
    expect:
      - {event: hero push DialogueController.talk(npc), count: 3}
      - {event: npc say *, count: 1}
  talking_lifts_the_controllers_keys:
    entities:
      hero:
        components: {DialogueController: {}, Controller: {press: {right: Go}, release: {right: Halt}}}
        reactions: {on: [Go, Halt], do: "log '{tick}'"}
      npc: {components: {Speaker: {dialogue: d}}}
    input: [{hold: right}, {at: 3 ticks, talk: npc}]
    expect:
      - sequence: [hero log "1", hero command Halt, hero log "4", hero command Go, hero log "9"]
  lines_are_read_as_they_begin:
    dialogues:
      d:
        nodes:
          one:
            say: [{text: "{tick}", for: 2 ticks}, {by: listener, text: "{tick}", for: 1 tick}]
            replies: {id: r, say: [{text: "{n}", for: 1 tick}, {by: speaker, text: "{self}"}], do: n = 5}
    input: [{talk: npc}, {choose: r}]
    expect:
      - sequence: [npc say one "1", hero say one "3", hero say r "5", npc say r "npc"]
  a_speaker_changes_its_dialogue:
    dialogues:
      d: {nodes: {one: {do: Speaker.dialogue = 'later'}}}
      later: {nodes: {two: {say: Again}}}
    input: [{talk: npc}, {talk: npc}]
    expect:
      - event: npc say two "Again"
