# Play it with: arena run examples/kuhn/kuhn.yaml
game: kuhn.py
bots: [bots]
rounds: 500
rank_by: runoff
