"""The largest fight that the engine takes. Compiled records are laid out to these sizes."""

MAX_SIDES = 8
MAX_MEMBERS = 200
MAX_ACTIONS = 20
MAX_BOOSTS = 6
MAX_RESOURCES = 6
MAX_TAGS = 60
MAX_POOL = 100
MAX_HEALTH = 100
MAX_STOCK = 10_000
MAX_POSITION = 10_000
MAX_TURNS = 1000
MAX_NAME = 80
MAX_FILE_BYTES = 5_000_000
