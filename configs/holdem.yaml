# No-limit Texas Hold'em, with stacks reset every hand. Play it with: arena run configs/holdem.yaml
game: holdem
options: {betting: no-limit, blinds: [5, 10], stack: 1000}
bots: [../bots/holdem]         # every file, folder or zip in there is one bot
seats: 2                       # 2 to 9
rounds: 50                     # hands in a match
settle: 1                      # play until first place is known
sets: 200                      # the most sets at a table; each set is one rated result
rank_by: runoff                # by beating the other good bots, not by what the weak ones give away
out: ../leaderboards/holdem
