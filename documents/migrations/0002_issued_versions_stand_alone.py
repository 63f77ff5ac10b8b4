from typing import Any

from django.db import migrations, models


def ask_for_a_recheck(apps: Any, schema_editor: object) -> None:
    """The worker goes back through what was issued, and closes the flags that no longer hold."""
    if last := apps.get_model("documents", "Document").objects.order_by("pk").last():
        apps.get_model("documents", "Bookmark").objects.create(table="documents", position=last.pk)


class Migration(migrations.Migration):
    dependencies = [
        ("documents", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="delivery",
            name="in_flight",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="field",
            name="parts",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="historicalfield",
            name="parts",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="review",
            name="own_uploads",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="flag",
            name="status",
            field=models.CharField(
                choices=[
                    ("open", "To decide"),
                    ("immaterial", "Immaterial"),
                    ("correction", "Correction asked for"),
                    ("reversed", "Reversed"),
                    ("superseded", "Superseded"),
                ],
                db_index=True,
                default="open",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="subject",
            name="left_out",
            field=models.CharField(
                blank=True,
                choices=[
                    ("not_advised", "we do not advise on it"),
                    ("client_request", "you asked us to leave it out"),
                    ("covered_elsewhere", "a separate document covers it"),
                    ("closed", "it has been closed or transferred"),
                    ("gone", "gone"),
                ],
                max_length=20,
            ),
        ),
        migrations.RunPython(ask_for_a_recheck, migrations.RunPython.noop),
    ]
