from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("documents", "0003_horizon_in_words"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="subject",
            options={"ordering": ["position", "pk"]},
        ),
        migrations.AddField(
            model_name="letterhead",
            name="footer",
            field=models.TextField(
                blank=True,
                help_text="Who authorises the firm, and its registered details, for the first page.",
                max_length=400,
                verbose_name="Regulatory footer",
            ),
        ),
        migrations.AddField(
            model_name="subject",
            name="position",
            field=models.PositiveIntegerField(default=0),
        ),
    ]
