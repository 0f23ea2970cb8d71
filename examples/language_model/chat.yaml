game: holdem
rounds: 10
sets: 5
rank_by: runoff
batch: true                # so that several moves are asked for at once
isolation: sandbox
bots:
  - path: chat.py
    isolation: process     # trusted: it can use the network and your files
    env: [CHAT_API_KEY]    # passed on from your shell, and never stored; remove it if the server needs no key
    limits: {move_seconds: 60, match_seconds: 1200}   # waiting is stopped at three times these
    params:
      url: http://127.0.0.1:8080/v1/chat/completions
      model: default
  - ../../bots/holdem/caller.py
  - ../../bots/holdem/tight.py
