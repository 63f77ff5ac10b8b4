import gc
import os
from importlib import import_module

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "docsite.settings")

application = get_wsgi_application()
# Now, so that the first visitor to each process does not wait for every view to be imported.
import_module("docsite.urls")
gc.freeze()  # Unfrozen, each full collection walks and so copies what the forked processes share.
