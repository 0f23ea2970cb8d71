# Play it with: arena run examples/whist/whist.yaml
game: whist.py
bots:
  - bots/good.py
  - {path: bots/random.py, name: random-1}
  - {path: bots/random.py, name: random-2}
  - {path: bots/random.py, name: random-3}
rounds: 100
rank_by: runoff
