game: gofish
bots: submissions.zip    # the autograder puts one submission in its place
against: [bots/gofish/random.py, bots/gofish/memory.py, bots/gofish/tracker.py]
rounds: 20               # short sets, so that a slow bot meets every reference bot before its time is up
sets: 5
limits: {memory_mb: 400} # Gradescope has 768 MB for everything
points: {0.3: 0, 0.6: 10}
