# exit 2, line 5: the file's `machines`
entities:
  door:
    machines:
      states: {shut: {}}
