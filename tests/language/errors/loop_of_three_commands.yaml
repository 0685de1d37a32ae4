# exit 3, line 6: the loop runs through Pang, Ping, Pong
entities:
  table:
    reactions:
      - {on: Ping, do: send Pong}
      - {on: Pong, do: send Pang}
      - {on: Pang, do: send Ping}
input:
  do: send Ping to table
