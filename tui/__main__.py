"""`python -m tui`."""

import os
import sys

# -m puts the working folder first on the path, where an engine.py or random.py would shadow ours.
if not sys.flags.safe_path and sys.path[0] != os.path.dirname(os.path.dirname(__file__)):
    del sys.path[0]

from tui.cli import main

sys.exit(main())
