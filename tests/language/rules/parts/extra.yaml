include: [base.yaml, ../parts/base.yaml]
params: {reach: 3}
entities: {second: {prefab: walker}}
