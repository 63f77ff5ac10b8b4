from django.dispatch import Signal

# A form has saved `records`, and is about to send its `request` on to the address `back`.
entered = Signal()
