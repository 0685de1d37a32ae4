# exit 2, line 3: unknown prefab
actions:
  summon: spawn imp
