# Play it with: arena run examples/adapters/pypokerengine.yaml
game: holdem
adapter: pypokerengine.py
bots: [bots/pypokerengine, ../../bots/holdem/raiser.py]  # a bot that has a Player does not use the adapter
rounds: 100
rank_by: runoff
out: leaderboards/pypokerengine
