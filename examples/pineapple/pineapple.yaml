# Play it with: arena run examples/pineapple/pineapple.yaml
game: pineapple.py
bots: [bots]
rounds: 200
rank_by: runoff
