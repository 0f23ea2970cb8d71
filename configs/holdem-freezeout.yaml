# A six-seat freezeout: stacks carry over, and a seat with no chips is out.
# Play it with: arena run configs/holdem-freezeout.yaml
game: holdem
options: {format: freezeout, blinds: [5, 10], ante: 1, stack: 200, blinds_double_every: 5}
bots:                          # one full table; all of ../bots/holdem would take minutes to settle
  - ../bots/holdem/adaptive.py
  - ../bots/holdem/caller.py
  - ../bots/holdem/raiser.py
  - ../bots/holdem/random.py
  - ../bots/holdem/shover.py
  - ../bots/holdem/steady.py
seats: 6                       # 2 to 9
rounds: 100                    # the most hands in a match; the rising blinds give one seat all the chips far sooner
settle: 1                      # play until first place is known
sets: 200                      # the most sets at a table; each match is one rated result
rank_by: runoff                # by beating the other good bots, not by what the weak ones give away
out: ../leaderboards/holdem-freezeout
