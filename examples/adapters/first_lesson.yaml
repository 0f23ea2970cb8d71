# Play it with: arena run examples/adapters/first_lesson.yaml
game: holdem
adapter: first_lesson.py
bots: [bots/first_lesson]
rounds: 100
rank_by: runoff
out: leaderboards/first_lesson
