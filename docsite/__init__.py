# Loaded with Django, so that every app's `shared_task` binds to this Celery app.
from docsite.celery import app as celery_app

__all__ = ["celery_app"]
