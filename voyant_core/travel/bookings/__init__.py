"""Reading pasted bookings."""
