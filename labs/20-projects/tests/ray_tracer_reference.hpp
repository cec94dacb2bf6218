// The scene of ray_tracer, drawn on the host in double precision.
#pragma once

#include <cmath>
#include <labkit/labkit.hpp>

namespace tracing {

struct Vector {
    double x = 0;
    double y = 0;
    double z = 0;

    Vector operator+(Vector other) const { return {x + other.x, y + other.y, z + other.z}; }
    Vector operator-(Vector other) const { return {x - other.x, y - other.y, z - other.z}; }
    Vector operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
    double dot(Vector other) const { return x * other.x + y * other.y + z * other.z; }
    double length() const { return std::sqrt(dot(*this)); }
    Vector unit() const { return *this * (1 / length()); }
    std::string text() const {
        return labkit::show(x) + " " + labkit::show(y) + " " + labkit::show(z);
    }
};

struct Ball {
    Vector centre;
    double radius = 0;
    Vector colour;

    double distance_along(Vector origin, Vector direction) const {
        const double along = (centre - origin).dot(direction);
        const Vector aside = centre - origin - direction * along;
        const double half_chord = std::sqrt(radius * radius - aside.dot(aside));
        return along - half_chord > 0 ? along - half_chord : HUGE_VAL;
    }
};

inline constexpr Vector camera{0, 3, -9};

/// What one ray sees. Spheres are named by their index, and -1 is none.
struct Sight {
    Vector colour;
    double distance = HUGE_VAL;
    int sphere = -1;
    int shadow_of = -1;
    double facing = 0;  ///< n · l, which is negative on the side away from the light.
    std::pair<double, double> square;  ///< Of the floor.

    std::string text() const {
        if (distance == HUGE_VAL) return "the sky";
        return (sphere == -1 ? "the floor" : "sphere " + labkit::show(sphere)) +
               (shadow_of == -1 ? " with no shadow on it, where n · l is " +
                                      labkit::show(std::round(100 * facing) / 100)
                                : " in the shadow of sphere " + labkit::show(shadow_of));
    }
};

struct Picture {
    int width = 0;
    int height = 0;
    Vector light;
    std::vector<Ball> balls;

    /// The scene's file.
    std::string text() const {
        std::string text = "light " + light.text() + "\n";
        for (const Ball& ball : balls)
            text += "sphere " + ball.centre.text() + " " + labkit::show(ball.radius) + " " +
                    ball.colour.text() + "\n";
        return text;
    }

    /// Shortens `limit` to the nearest sphere's distance, and returns that sphere.
    int nearest(Vector origin, Vector direction, double& limit) const {
        int found = -1;
        for (int at = 0; at < std::ssize(balls); ++at) {
            const double distance = balls[at].distance_along(origin, direction);
            if (distance < limit) std::tie(limit, found) = std::pair(distance, at);
        }
        return found;
    }

    Vector direction_at(double x, double y) const {
        const double size = std::max(width, height);
        return Vector{(x + 0.5 - 0.5 * width) / size, (0.5 * height - y - 0.5) / size - 0.2, 1}
            .unit();
    }

    Sight seen_at(double x, double y) const {
        const Vector direction = direction_at(x, y);
        Sight sight{Vector{0.75, 0.85, 1} - Vector{0.7, 0.5, 0} * direction.y};
        if (direction.y < 0) sight.distance = -camera.y / direction.y;
        sight.sphere = nearest(camera, direction, sight.distance);
        if (sight.distance == HUGE_VAL) return sight;

        const Vector point = camera + direction * sight.distance;
        const double contrast = 20 / (100 + point.dot(point));
        const bool is_dark = std::fmod(std::floor(point.x) + std::floor(point.z), 2) != 0;
        Vector colour = Vector{1, 0.97, 0.9} * (is_dark ? 0.8 - contrast : 0.8 + contrast);
        Vector normal{0, 1, 0};
        if (sight.sphere == -1) {
            sight.square = {std::floor(point.x), std::floor(point.z)};
        } else {
            colour = balls[sight.sphere].colour;
            normal = (point - balls[sight.sphere].centre).unit();
        }
        const Vector to_light = (light - point).unit();
        sight.facing = normal.dot(to_light);
        const double facing = std::max(sight.facing, 0.0);
        double reach = (light - point).length();
        if (facing > 0) sight.shadow_of = nearest(point + normal * 0.001, to_light, reach);
        sight.colour = colour * (0.25 + (sight.shadow_of == -1 ? 0.75 * facing : 0));
        return sight;
    }

    /// Whether rounding could decide a pixel's colour: its ray grazes an edge, or goes very far.
    bool is_doubtful(int x, int y) const {
        // A ray that is exactly level is so in floats too, and never meets the floor.
        if (balls.empty() && direction_at(x, y).y == 0) return false;
        const Sight sight = seen_at(x, y);
        if (sight.distance > 40 && sight.distance != HUGE_VAL) return true;
        const double nudge = 0.0003 * std::max(width, height);
        for (const double dx : {-nudge, nudge}) {
            for (const double dy : {-nudge, nudge}) {
                // Across a corner, another square has the same colour.
                const Sight near = seen_at(x + dx, y + dy);
                if (near.square != sight.square ||
                    (near.colour - sight.colour).length() > 2.0 / 255)
                    return true;
            }
        }
        return false;
    }
};

}  // namespace tracing
