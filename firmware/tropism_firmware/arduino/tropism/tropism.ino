// Tropism's firmware for the Arduino Uno and Nano. The host sends the pin map, so there is nothing
// to edit here. The wire protocol is in docs/protocol.md.

#include <avr/sleep.h>
#include <avr/wdt.h>

#include "lines.h"
#include "motors.h"
#include "pins.h"
#include "sensors.h"

const int32_t VERSION = 1;
const uint32_t CLOCK_MASK = 0x3FFFFFFF;  // times on the wire wrap as a Pico's do
const uint32_t EXPIRY_US = 200000;
const uint32_t STATUS_US = 100000;

const char *idleBecause = "boot";  // null during a session
int32_t refusedField = 0;
int32_t session = 0;
uint32_t periodUs, reportedAt;
uint16_t frameNumber, commandNumber;
bool driving = false;
uint32_t answeredFrame;  // the time of the frame that the last command named

uint32_t ageOf(uint32_t time) { return (micros() - time) & CLOCK_MASK; }

void halt(const char *why) {
  stopMotors();
  driving = false;
  idleBecause = why;
  reportedAt = micros() - STATUS_US;
}

// One part of the pin map: a letter, and numbers between commas.
bool addPart(Fields &fields) {
  char kind = fields.letter();
  int32_t numbers[3];
  uint8_t count = 0;
  do {
    if (count == 3 || !fields.digits(numbers[count++])) return false;
  } while (fields.skip(','));
  return fields.endOfField() && (addMotorPart(kind, numbers, count) || addSensor(kind, numbers, count));
}

void hello(Fields &fields) {
  int32_t version, offered, period, pingGap, pwmHz;
  if (!fields.number(version, 0, 999) || !fields.number(offered, 1, 999999)) return;
  if (offered == session) return;  // a repeat must not revive a session that has ended
  halt("refused");
  session = offered;
  refusedField = 0;
  if (version != VERSION || !fields.number(period, 2000, 50000) ||
      !fields.number(pingGap, 10000, 100000) || !fields.number(pwmHz, 50, 10000)) return;
  forgetPins();
  forgetMotors();
  forgetSensors();
  for (refusedField = 1; fields.skip(' '); refusedField++) {
    if (!addPart(fields)) return;
  }
  if (!haveBothMotors()) return;
  startMotors();
  startSensors(pingGap);
  idleBecause = nullptr;
  refusedField = frameNumber = commandNumber = 0;
  periodUs = period;
  reportedAt = micros() - periodUs;
}

void drive(Fields &fields) {
  int32_t theirs, number, frame, left, right;
  if (idleBecause || !fields.number(theirs, session, session) || !fields.number(number, 0, 65535) ||
      !fields.number(frame, 0, CLOCK_MASK) || !fields.number(left, -1000, 1000) ||
      !fields.number(right, -1000, 1000) || !fields.done()) return;
  if (int16_t(number - commandNumber) <= 0 || ageOf(frame) >= EXPIRY_US) return;
  commandNumber = number;
  answeredFrame = frame;
  driving = true;
  driveMotors(left, right);
}

void quit(Fields &fields) {
  int32_t theirs;
  if (!idleBecause && fields.number(theirs, session, session)) halt("quit");
}

void sendFrame() {
  sampleSensors();
  uint32_t now = micros();
  Line line('F');
  line.number(session);
  line.number(frameNumber++);
  line.number(now & CLOCK_MASK);
  reportSensors(line, now);
  line.end();
}

void sendStatus() {
  Line line('S');
  line.number(VERSION);
  line.word("uno");
  line.number(session);
  line.word(idleBecause);
  line.number(refusedField);
  line.end();
}

void setup() {
  MCUSR = 0;
  wdt_enable(WDTO_250MS);
  Serial.begin(500000);
  set_sleep_mode(SLEEP_MODE_IDLE);
  halt("boot");
}

void loop() {
  wdt_reset();
  const char *text = receiveLine();
  if (driving && ageOf(answeredFrame) >= EXPIRY_US) halt("expired");
  if (text) {
    Fields fields(text);
    char kind = fields.letter();
    if (kind == 'H') hello(fields);
    if (kind == 'D') drive(fields);
    if (kind == 'Q') quit(fields);
  }
  if (!idleBecause) pingSonars();
  uint32_t every = idleBecause ? STATUS_US : periodUs;
  uint32_t waited = micros() - reportedAt;
  if (waited >= every) {
    reportedAt += waited < 2 * every ? every : waited;
    idleBecause ? sendStatus() : sendFrame();
  }
  if (!Serial.available()) sleep_mode();  // until a byte, an echo or the next millisecond
}
