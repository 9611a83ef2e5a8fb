import os
import tempfile

from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

_home = tempfile.TemporaryDirectory(prefix="ktopics-tests-", ignore_cleanup_errors=True)
os.environ["KTOPICS_HOME"] = _home.name
