"""Motors and sensors on a Raspberry Pi's own pins, through gpiozero."""
