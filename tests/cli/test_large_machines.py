"""A machine with hundreds of states gets other code than a small one, and follows the same rules."""
from dimensions import each
from harness import CliTest


class LargeMachines(CliTest):
    def test_a_command_for_states_that_are_far_apart(self):
        between = each(300, "s@: {}", ", ")
        self.write("main.yaml", f"""
            duration: 4 ticks
            machines:
              m:
                states:
                  outer:
                    transitions: {{on: Go, do: n += 100}}
                    states:
                      first: {{update: n += 1, transitions: {{on: [Go, Go], when: index > 1, to: last}}}}
                      between: {{states: {{{between}}}}}
                      last: {{update: n += 10, transitions: {{on: Go, when: index > 2, to: first}}}}
            entities:
              a: {{count: 3, vars: {{n: 0}}, machines: m}}
            input:
              - {{at: 2 ticks, do: [send Go to a#1, send Go to a#2, send Go to a#3]}}
              - {{at: 4 ticks, do: [send Go to a#1, send Go to a#2, send Go to a#3]}}
            metrics: {{stays: a#1.n, goes: a#2.n, returns: a#3.n}}
            """)
        self.assertEqual(self.cbp_json("run", "main.yaml")["metrics"], {"stays": 204, "goes": 131, "returns": 22})
