# Limit Texas Hold'em: every bet has a fixed size. Play it with: arena run configs/holdem-limit.yaml
game: holdem
options: {betting: limit, blinds: [5, 10], stack: 1000}   # bets of 10, and of 20 from the turn on
bots: [../bots/holdem]         # every file, folder or zip in there is one bot
seats: 2                       # 2 to 9
rounds: 50                     # hands in a match
settle: 1                      # play until first place is known
sets: 200                      # the most sets at a table; each set is one rated result
rank_by: runoff                # by beating the other good bots, not by what the weak ones give away
out: ../leaderboards/holdem-limit
