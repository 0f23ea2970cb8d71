# A six-seat freezeout: stacks carry over, and a seat with no chips is out.
# Play it with: arena run configs/holdem-freezeout.yaml
game: holdem
options: {format: freezeout, blinds: [5, 10], ante: 1, stack: 500}
bots: [../bots/holdem]         # every file, folder or zip in there is one bot
seats: 6                       # 2 to 9
rounds: 40                     # the most hands in a match; it ends sooner when one seat has all the chips
sets: 1                        # sets at each table; each match is one rated result, by finishing place
out: ../leaderboards/holdem-freezeout

# This seed makes the committed leaderboard repeatable. Leave it out of a contest: a bot can work out
# a small seed from one hand, and then it knows every card.
seed: 2026
