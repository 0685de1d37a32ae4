rate: 4
duration: 9s
params: {speed: 1, reach: 2}
prefabs: {walker: {vars: {pace: speed}}}
entities: {first: {prefab: walker}}
input: {do: log 'base'}
