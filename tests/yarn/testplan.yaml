define:
  twice(n number): 2 * n
  greeting(door text): "'It is {door}.'"
