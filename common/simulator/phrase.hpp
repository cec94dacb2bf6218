/// @file
/// Words that name lines of code. A line stays a Location until the words are shown, because only
/// then is it known whether its file must be named too.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "simulator/wording.hpp"

namespace cudalab::sim {

/// A line of the learner's code. Line 0 stands for code that is not the learner's.
struct Location {
    std::string file;
    int line = 0;

    bool operator==(const Location&) const = default;
};

/// "line 12", or "line 12 of kernels.cuh" for a reader who is looking at another file.
inline std::string line_name(const Location& place, const Location& reader) {
    std::string name = "line " + std::to_string(place.line);
    if (place.file == reader.file || place.line == 0 || reader.line == 0) return name;
    const auto base_name = [](const Location& of) {
        return of.file.substr(of.file.rfind('/') + 1);
    };
    return name + " of " + (base_name(place) == base_name(reader) ? place.file : base_name(place));
}

/// A sentence, or part of one.
struct Phrase {
    /// Some words, and the line that is named after them, if any.
    struct Piece {
        std::string words;
        Location place;
    };

    Phrase() = default;
    Phrase(const std::string& words) { append(words); }
    Phrase(const char* words) { append(words); }
    explicit Phrase(const Location& place) { append("", place); }

    bool empty() const { return pieces.empty(); }

    /// @param reader The line that the words are shown under. Without one, no file is named.
    std::string text(const Location& reader = {}) const {
        std::string all;
        for (const auto& [words, place] : pieces)
            all += words + (place.line == 0 ? "" : line_name(place, reader));
        return all;
    }

    void append(std::string_view words, const Location& place = {}) {
        if (words.empty() && place.line == 0) return;
        if (empty() || pieces.back().place.line != 0) pieces.emplace_back();
        pieces.back().words += words;
        pieces.back().place = place;
    }
    Phrase& operator+=(const Phrase& more) {
        for (const auto& [words, place] : more.pieces) append(words, place);
        return *this;
    }
    friend Phrase operator+(Phrase phrase, const Phrase& more) {
        phrase += more;
        return phrase;
    }

    /// The same phrase, fit to open a sentence.
    friend Phrase capitalised(Phrase phrase) {
        if (!phrase.empty()) phrase.pieces[0].words = cudalab::capitalised(phrase.pieces[0].words);
        return phrase;
    }

    std::vector<Piece> pieces;
};

}  // namespace cudalab::sim
