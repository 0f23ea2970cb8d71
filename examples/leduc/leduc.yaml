# Play it with: arena run examples/leduc/leduc.yaml
game: leduc.py
bots: [bots]
rounds: 200
rank_by: runoff
