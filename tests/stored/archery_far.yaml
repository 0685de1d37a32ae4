# The same, with something to maximize.
include: archery.yaml
goals: {maximize: flight}
