# Play it with: arena run examples/adapters/fullhouse.yaml
game: holdem
options: {blinds: [50, 100], stack: 10000}  # Fullhouse's stakes, which many of its bots take for granted
adapter: fullhouse.py
bots: [bots/fullhouse]
rounds: 100
rank_by: runoff
out: leaderboards/fullhouse
