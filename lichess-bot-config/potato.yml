# lichess-bot's config for Rookery's potato engine. See docs/lichess-bot.md.

token: "" # Leave empty, and set LICHESS_BOT_TOKEN in the environment.
url: "https://lichess.org/"

engine:
  dir: "./engines/"
  name: "rookery-potato"
  protocol: "uci"
  ponder: false # Five games at once have no core to spare.
  uci_options:
    MaxAttempts: 5 # Fewer make it weaker.
    PanicModeThreshold: 15 # Seconds.
    Move Overhead: 100 # Milliseconds.
    # OwnBook: true
    # BookFile: "./engines/book.bin" # A Polyglot book.
    # BookDepth: 6 # Moves. A long book would hide its own play.
  draw_or_resign:
    resign_enabled: false # Beginners come to it to practise mating.
    offer_draw_enabled: false

move_overhead: 1000 # Milliseconds kept off the engine's clock for the network.

challenge:
  concurrency: 5
  accept_bot: true
  variants: [standard, fromPosition] # Its models have never seen Chess960.
  time_controls: [bullet, blitz, rapid, classical, correspondence] # Lichess bars bots from ultrabullet.
  modes: [casual, rated]

greeting:
  hello: "Hi {opponent}, I'm {me}, a language model that is trying its best. Good luck!"
  goodbye: "Thanks for the game."
  hello_spectators: "I'm {me}, Rookery's potato engine. Type !help for my commands."
  goodbye_spectators: "Thanks for watching."

correspondence:
  move_time: 30 # Seconds.

matchmaking:
  allow_matchmaking: true
  challenge_variant: "standard"
  challenge_mode: "rated"
  challenge_timeout: 15 # Idle minutes before a challenge. This keeps within Lichess's 100 bot games a day.
  challenge_initial_time: [60, 180, 300]
  challenge_increment: [1, 2]
  opponent_rating_difference: 200
  challenge_filter: "fine" # Does not repeat a challenge that a bot has declined.
