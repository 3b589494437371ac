"""Motors and sensors on an Arduino or a Pico that runs our firmware, through pyserial."""
