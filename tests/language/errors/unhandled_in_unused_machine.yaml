# exit 2, line 3: nothing handles
machines:
  spare: {states: {idle: {enter: send Shout}}}
