from django.db import migrations, models

import sources.kinds


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="historicalrecord",
            name="kind",
            field=models.CharField(choices=sources.kinds.kind_choices, max_length=12),
        ),
        migrations.AlterField(
            model_name="record",
            name="kind",
            field=models.CharField(choices=sources.kinds.kind_choices, max_length=12),
        ),
        migrations.AlterField(
            model_name="sheet",
            name="kind",
            field=models.CharField(blank=True, choices=sources.kinds.kind_choices, max_length=12),
        ),
    ]
