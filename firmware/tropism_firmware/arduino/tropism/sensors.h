// Sonars, switches and analogue inputs. Echoes are timed by interrupts, so nothing waits for one.
#pragma once
#include "lines.h"
#include "pins.h"

const uint8_t MAX_SENSORS = 12;
const uint8_t MAX_TURNS = 4;
const uint32_t LISTEN_US = 25000;   // a sonar that has heard nothing by now has no target
const uint32_t SLOW_US = 100000;    // the end of a pulse this long is news: it has missed a turn
const uint32_t FORGET_US = 1000000;

struct Sensor {
  char kind;
  uint8_t pin, trigger;
  uint8_t option;  // a sonar's turn, or whether a switch is pulled up
  uint16_t value;  // for a sonar, its echo's length, or 0 for none
  bool answered, listening;
  uint32_t pingedAt, measuredAt;
};

struct Echo {
  volatile uint8_t *port;
  uint8_t mask;
  volatile bool high, rose, fell;
  volatile uint32_t roseAt, fellAt;
};

Sensor sensors[MAX_SENSORS];
Echo echoes[MAX_SENSORS];
uint8_t sensorCount, turns, turn;
uint32_t pingGapUs, turnAt;

ISR(PCINT0_vect) {
  uint32_t now = micros();
  for (Echo *echo = echoes; echo < echoes + sensorCount; echo++) {
    if (!echo->mask || bool(*echo->port & echo->mask) == echo->high) continue;
    echo->high = !echo->high;
    if (echo->high && !echo->rose) {
      echo->roseAt = now;
      echo->rose = true;
    } else if (echo->rose && !echo->fell) {
      echo->fellAt = now;
      echo->fell = true;
    }
  }
}
ISR(PCINT1_vect, ISR_ALIASOF(PCINT0_vect));
ISR(PCINT2_vect, ISR_ALIASOF(PCINT0_vect));

void forgetSensors() {
  PCICR = PCMSK0 = PCMSK1 = PCMSK2 = 0;
  sensorCount = turns = turn = 0;
  memset(sensors, 0, sizeof sensors);
  memset(echoes, 0, sizeof echoes);
}

bool addSensor(char kind, const int32_t *numbers, uint8_t count) {
  if (sensorCount == MAX_SENSORS) return false;
  Sensor &sensor = sensors[sensorCount++];
  sensor.kind = kind;
  sensor.pin = numbers[0];
  sensor.option = numbers[count - 1];
  if (kind == 'A' && count == 1) return takePin(numbers[0], ANALOG_PINS);
  if (kind == 'S' && count == 2) return numbers[1] <= 1 && takePin(numbers[0], DIGITAL_PINS);
  if (kind != 'R' || count != 3 || numbers[2] >= MAX_TURNS) return false;
  sensor.trigger = numbers[0];
  sensor.pin = numbers[1];
  turns = max(turns, sensor.option + 1);
  return takePin(numbers[0], DIGITAL_PINS) && takePin(numbers[1], DIGITAL_PINS);
}

void startSensors(uint32_t gapUs) {
  for (uint8_t i = 0; i < sensorCount; i++) {
    Sensor &sensor = sensors[i];
    if (sensor.pin < NUM_DIGITAL_PINS) {
      // With a pull-up, an unplugged echo wire is silent, where a floating one would chatter.
      bool pulled = sensor.kind == 'R' || (sensor.kind == 'S' && sensor.option);
      pinMode(sensor.pin, pulled ? INPUT_PULLUP : INPUT);
    }
    if (sensor.kind != 'R') continue;
    holdPin(sensor.trigger, LOW);
    echoes[i].port = portInputRegister(digitalPinToPort(sensor.pin));
    echoes[i].mask = digitalPinToBitMask(sensor.pin);
    echoes[i].high = digitalRead(sensor.pin);
    *digitalPinToPCMSK(sensor.pin) |= bit(digitalPinToPCMSKbit(sensor.pin));
  }
  PCICR = bit(PCIE0) | bit(PCIE1) | bit(PCIE2);
  pingGapUs = gapUs;
  turnAt = micros() - gapUs;
}

void hear(Sensor &sonar, Echo &echo) {
  if (sonar.listening && echo.rose && (echo.fell || micros() - sonar.pingedAt >= LISTEN_US)) {
    bool fell = echo.fell;
    uint32_t length = fell ? echo.fellAt - echo.roseAt : LISTEN_US;
    sonar.value = length < LISTEN_US ? length : 0;
    sonar.measuredAt = sonar.pingedAt + (length > SLOW_US ? length : min(length, LISTEN_US));
    sonar.answered = true;
    sonar.listening = !fell;
  }
  if (micros() - sonar.measuredAt >= FORGET_US) sonar.answered = false;
}

void pingSonars() {
  uint32_t waited = micros() - turnAt;
  if (!turns || waited < pingGapUs) return;
  turnAt += waited < 2 * pingGapUs ? pingGapUs : waited;
  for (uint8_t i = 0; i < sensorCount; i++) {
    Sensor &sonar = sensors[i];
    if (sonar.kind != 'R' || sonar.option != turn || echoes[i].high) continue;
    hear(sonar, echoes[i]);
    echoes[i].rose = echoes[i].fell = false;
    sonar.listening = true;
    sonar.pingedAt = micros();
    digitalWrite(sonar.trigger, HIGH);
    delayMicroseconds(10);
    digitalWrite(sonar.trigger, LOW);
  }
  turn = (turn + 1) % turns;
}

void sampleSensors() {
  // Idle sleep starts a conversion on the last channel, which analogRead would take for its own.
  loop_until_bit_is_clear(ADCSRA, ADSC);
  for (uint8_t i = 0; i < sensorCount; i++) {
    if (sensors[i].kind == 'A') sensors[i].value = analogRead(sensors[i].pin);
  }
  for (uint8_t i = 0; i < sensorCount; i++) {
    if (sensors[i].kind == 'S') sensors[i].value = digitalRead(sensors[i].pin);
    if (sensors[i].kind == 'R') hear(sensors[i], echoes[i]);
  }
}

void reportSensors(Line &line, uint32_t now) {
  for (uint8_t i = 0; i < sensorCount; i++) {
    Sensor &sensor = sensors[i];
    if (sensor.kind == 'R' && !sensor.answered) {
      line.word("-");
      continue;
    }
    line.number(sensor.value);
    if (sensor.kind == 'R') line.number(now - sensor.measuredAt, '@');
  }
}
