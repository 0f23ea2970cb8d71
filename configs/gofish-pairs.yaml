# Go Fish: collect pairs, until a seat has no cards. Play it with: arena run configs/gofish-pairs.yaml
game: gofish
options: {rules: pairs}
bots: [../bots/gofish]         # every file, folder or zip in there is one bot
seats: 2                       # 2 to 6
rounds: 20                     # rounds in a match
sets: 6                        # sets at each table; pairs has more luck in it than books, so it needs more
out: ../leaderboards/gofish-pairs

# This seed makes the committed leaderboard repeatable. Leave it out of a contest: a bot can work out
# a small seed from one hand, and then it knows every card.
seed: 2026
