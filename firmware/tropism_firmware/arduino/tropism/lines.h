// Lines on the wire: $BODY*CRC, with the CRC-32 of the body in eight upper-case hex digits.
#pragma once
#include <Arduino.h>

const uint8_t MAX_LINE = 200;

// The compiler works out a table for the CRC, since an AVR is slow at shifting 32 bits.
constexpr uint32_t crcOf(uint32_t byte, uint8_t bits = 8) {
  return bits ? crcOf(byte >> 1 ^ (byte & 1 ? 0xEDB88320 : 0), bits - 1) : byte;
}
#define CRC_4(n) crcOf(n), crcOf(n + 1), crcOf(n + 2), crcOf(n + 3)
#define CRC_16(n) CRC_4(n), CRC_4(n + 4), CRC_4(n + 8), CRC_4(n + 12)
#define CRC_64(n) CRC_16(n), CRC_16(n + 16), CRC_16(n + 32), CRC_16(n + 48)
const uint32_t CRC_TABLE[256] PROGMEM = {CRC_64(0), CRC_64(64), CRC_64(128), CRC_64(192)};

uint32_t addToCrc(uint32_t crc, uint8_t byte) {
  return crc >> 8 ^ pgm_read_dword(CRC_TABLE + (uint8_t(crc) ^ byte));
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

  void word(const char *text) {
    put(' ');
    while (*text) put(*text++);
  }

  void number(uint32_t value, char before = ' ') {
    // Subtracting is several times quicker than dividing, and the first digit can leave at once.
    static const uint32_t TENS[] PROGMEM = {1000000000, 100000000, 10000000, 1000000, 100000,
                                            10000,      1000,      100,      10};
    put(before);
    bool begun = false;
    for (const uint32_t &entry : TENS) {
      uint32_t ten = pgm_read_dword(&entry);
      char digit = '0';
      for (; value >= ten; value -= ten) digit++;
      begun |= digit != '0';
      if (begun) put(digit);
    }
    put('0' + value);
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
