# exit 2, line 3: must be a number
include: ../rules/parts/base.yaml
params: {speed: true}
until: speed > 1
