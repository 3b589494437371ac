// Which pins can do what, and which are spoken for.
#pragma once
#include <Arduino.h>

const uint8_t NO_PIN = 255;
const uint32_t DIGITAL_PINS = 0x0FFFFC;                 // 2 to 19, since 0 and 1 are the link
const uint32_t MOTOR_PINS = DIGITAL_PINS & ~bit(13);    // the bootloader blinks 13
const uint32_t PWM_PINS = bit(3) | bit(5) | bit(6) | bit(9) | bit(10) | bit(11);
const uint32_t ANALOG_PINS = 0x3FC000;                  // A0 to A7 are 14 to 21

uint32_t takenPins;

void forgetPins() { takenPins = 0; }

bool takePin(int32_t pin, uint32_t able) {
  if (pin > 21 || !(able & ~takenPins & bit(pin))) return false;
  takenPins |= bit(pin);
  return true;
}

void holdPin(uint8_t pin, uint8_t level) {
  if (pin == NO_PIN) return;
  digitalWrite(pin, level);  // this also ends any PWM
  pinMode(pin, OUTPUT);
}
