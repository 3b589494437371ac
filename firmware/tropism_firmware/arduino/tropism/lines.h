// Lines on the wire: $BODY*CRC, with the CRC-32 of the body in eight upper-case hex digits.
#pragma once
#include <Arduino.h>

const uint8_t MAX_LINE = 200;

uint32_t addToCrc(uint32_t crc, uint8_t byte) {
  static uint32_t nibbles[16];
  if (!nibbles[15]) {
    for (uint8_t n = 0; n < 16; n++) {
      nibbles[n] = n;
      for (uint8_t bit = 0; bit < 4; bit++) {
        nibbles[n] = nibbles[n] >> 1 ^ (nibbles[n] & 1 ? 0xEDB88320 : 0);
      }
    }
  }
  crc = crc >> 4 ^ nibbles[(uint8_t(crc) ^ byte) & 15];
  return crc >> 4 ^ nibbles[(uint8_t(crc) ^ byte >> 4) & 15];
}

// Gives a finished CRC's digits one at a time, from the left.
char nextHexDigit(uint32_t &crc) {
  uint8_t digit = uint8_t(crc >> 24) >> 4;
  crc <<= 4;
  return digit < 10 ? '0' + digit : 'A' + digit - 10;
}

// Cuts off the CRC, if it is right.
bool checkLine(char *text, uint8_t length) {
  if (length < 10 || text[length - 9] != '*') return false;
  uint32_t crc = 0xFFFFFFFF;
  for (uint8_t i = 0; i < length - 9; i++) crc = addToCrc(crc, text[i]);
  crc = ~crc;
  for (uint8_t i = length - 8; i < length; i++) {
    if (text[i] != nextHexDigit(crc)) return false;
  }
  text[length - 9] = 0;
  return true;
}

// The body of a good line, once one has come. It takes a bounded time, even under a flood.
const char *receiveLine() {
  static char text[MAX_LINE];
  static uint8_t length;
  static bool inLine;
  for (uint8_t budget = 64; budget && Serial.available(); budget--) {
    char byte = Serial.read();
    if (byte == '$') {
      inLine = true;
      length = 0;
    } else if (inLine && (byte == '\n' || byte == '\r')) {
      inLine = false;
      return checkLine(text, length) ? text : nullptr;
    } else if (inLine && byte && length < MAX_LINE) {
      text[length++] = byte;
    } else {
      inLine = false;
    }
  }
  return nullptr;
}

// Reads a body from left to right.
class Fields {
 public:
  explicit Fields(const char *text) : at(text) {}
  bool done() { return !*at; }
  bool endOfField() { return done() || *at == ' '; }
  char letter() { return done() ? 0 : *at++; }
  bool skip(char mark) { return *at == mark && at++; }

  bool digits(int32_t &value) {
    if (!isdigit(*at)) return false;
    for (value = 0; isdigit(*at); at++) {
      if (value > 0x0C000000) return false;
      value = value * 10 + (*at - '0');
    }
    return true;
  }

  bool number(int32_t &value, int32_t low, int32_t high) {
    if (!skip(' ')) return false;
    bool negative = skip('-');
    if (!digits(value)) return false;
    if (negative) value = -value;
    return endOfField() && low <= value && value <= high;
  }

 private:
  const char *at;
};

// Sends a line as it is made. A UART never waits for its listener, so this cannot block for long.
class Line {
 public:
  explicit Line(char kind) {
    Serial.write('$');
    put(kind);
  }

  void word(const char *text, char before = ' ') {
    put(before);
    while (*text) put(*text++);
  }

  void number(uint32_t value, char before = ' ') {
    char text[11];
    word(ultoa(value, text, 10), before);
  }

  void end() {
    crc = ~crc;
    Serial.write('*');
    for (uint8_t i = 0; i < 8; i++) Serial.write(nextHexDigit(crc));
    Serial.write('\n');
  }

 private:
  uint32_t crc = 0xFFFFFFFF;

  void put(char byte) {
    crc = addToCrc(crc, byte);
    Serial.write(byte);
  }
};
