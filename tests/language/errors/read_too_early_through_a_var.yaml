# exit 2, line 3: 'dog' is read before
entities:
  hero: {vars: {pet: dog, size: pet.weight}}
  dog: {vars: {weight: 1}}
