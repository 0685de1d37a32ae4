name: town
description: Villagers make goods, buy what they lack, and gossip. Measures dialogue, tables and inventories.
seed: 1
duration: span
params: {size: 10000, span: 3600 ticks, field: sqrt(size) * 5, pace: 2}
world: {sales: 0, refusals: 0}

tables:
  Item:
    bread: {price: 2, appetite: 5}
    fish: {price: 3, appetite: 4}
    ale: {price: 4, appetite: 4}
    wood: {price: 3, appetite: 3}
    cloth: {price: 8, appetite: 2}
    tools: {price: 12, appetite: 1}

define:
  toward(spot vec): normalize(spot - position) * pace

dialogues:
  trade:
    nodes:
      greeting:
        say:
          - {text: "Good day, {listener}.", for: 1s}
          - {by: listener, text: "Have you any {listener.wanted}?", for: 1.5s}
        next: bargain
      bargain:
        do:
          - let item = listener.wanted
          - let amount = min(bag[item], 3, floor(listener.coins / item.price))
          - listener.bought = amount
          - bag[item] -= amount
          - listener.bag[item] += amount
          - coins += amount * item.price
          - listener.coins -= amount * item.price
        say: {text: Let me see., for: 1s}
        next:
          - {when: listener.bought > 0, to: sale}
          - {to: refusal}
      sale:
        do: world.sales += 1
        say: "{listener.bought} for you, at {listener.wanted.price} each."
        next:
          - {when: heard_news != listener.heard_news, to: news}
          - {when: chance(0.3), to: weather}
          - {to: end}
      refusal:
        do: world.refusals += 1
        say: Not today.
      news:
        do: [heard_news = true, listener.heard_news = true]
        say:
          - They say that the bridge is down.
          - {by: listener, text: "So it is true!", for: 1s}
      weather:
        say: It looks like rain.

machines:
  routine:
    states:
      work:
        enter: velocity = vec(0, 0, 0)
        transitions:
          - after: 3s
            do: bag[trade] += 1
          - after: random(5, 15)
            to: plan
      plan:
        enter:
          - wanted = best(bag[it] for Item where it != trade)
          - seller = nearest(villager within 25 where it.trade == wanted and it.bag[wanted] > 0)
        transitions:
          - {when: "exists(seller) and bag[wanted] < 2", to: visit}
          - {to: work}
      visit:
        update: velocity = toward(seller.position)
        transitions:
          - when: distance(self, seller) < 1.5
            to: talk
          - {after: 15s, to: go_home}
      talk:
        enter:
          - velocity = vec(0, 0, 0)
          - push DialogueController.talk(seller)
        transitions:
          - {when: not DialogueController.talking, to: go_home}
      go_home:
        enter: velocity = toward(home)
        transitions:
          - when: distance(position, home) < 0.5
            to: work
  needs:
    states:
      living:
        transitions:
          - after: random(4, 12)
            do:
              - let item = pick(it.appetite for Item)
              - if: bag[item] > 0
                then: bag[item] -= 1
                else: mood -= 1

prefabs:
  villager:
    at: ["random(0, field)", 0, "random(0, field)"]
    vars:
      home: position
      trade: pick(it.appetite for Item)
      bag: {per: Item, value: 1}
      coins: random_int(10, 40)
      mood: 0
      heard_news: chance(0.05)
      wanted: Item.bread
      seller: none
      bought: 0
    components:
      Movement: {}
      Speaker: {dialogue: trade}
      DialogueController: {keys: false}
    machines: [routine, needs]
    reactions:
      - {on: TalkEnd, do: mood += 1}

entities:
  villager: {prefab: villager, count: size}

metrics:
  sales: world.sales
  refusals: world.refusals
  heard_news: count(villager where it.heard_news)
  mood: sum(it.mood for villager)
  bread: sum(it.bag[Item.bread] for villager)
  richest: highest(it.coins for villager)
  x_sum: sum(it.position.x for villager)
